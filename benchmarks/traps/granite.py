"""Has granite-docling-258M write NAME.txt for each image NAME.png that has no reply yet.

    python benchmarks/traps/granite.py IMAGE... [--model FOLDER]

It needs torch and transformers, and not Tashif. A server answers one image at a time, which on a
CPU costs about twice as much as these batches do.
"""

import argparse
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

PROMPT = "Convert this page to docling."
BATCH = 12
MAX_TOKENS = 600  # ends a loop, and is more than ten rows need


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("images", type=Path, nargs="+")
    parser.add_argument("--model", default="ibm-granite/granite-docling-258M")
    given = parser.parse_args()
    processor = AutoProcessor.from_pretrained(given.model, padding_side="left")
    model = AutoModelForImageTextToText.from_pretrained(given.model, dtype=torch.float32)
    message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": PROMPT}]}
    prompt = processor.apply_chat_template([message], add_generation_prompt=True)
    unread = [path for path in given.images if not path.with_suffix(".txt").exists()]
    for start in range(0, len(unread), BATCH):
        paths = unread[start : start + BATCH]
        images = [[Image.open(path).convert("RGB")] for path in paths]
        inputs = processor(images, [prompt] * len(paths), padding=True, return_tensors="pt")
        tokens = model.generate(
            **inputs, max_new_tokens=MAX_TOKENS, do_sample=False, use_cache=True
        )
        replies = processor.batch_decode(tokens[:, inputs.input_ids.shape[1] :])
        for path, reply in zip(paths, replies, strict=True):
            text = reply.partition(processor.tokenizer.eos_token)[0]
            path.with_suffix(".txt").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
