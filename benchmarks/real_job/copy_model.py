"""Copies granite-docling for `transformers serve`, with its weights as they are or rounded.

    python benchmarks/real_job/copy_model.py MODEL OUT [--bits N]

MODEL is a name on Hugging Face, or a folder. This runs in the server's environment.
"""

import argparse
import json
import shutil
from pathlib import Path

from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file

# Special tokens that belong to the prompt, and not to the DocTags of a reply.
PROMPT_TOKENS = ("<|", "<image>", "<fake_token_around_image>", "<global-img>", "<row_")
WEIGHTS_IN_A_GROUP = 32


def edit_json(path: Path, edit) -> None:
    content = json.loads(path.read_text(encoding="utf-8"))
    edit(content)
    path.write_text(json.dumps(content), encoding="utf-8")


def keep_doctags(tokens) -> None:
    """The server drops every special token from a reply, and a table's cells with them."""
    for token in tokens:
        token["special"] = token["content"].startswith(PROMPT_TOKENS)


def rounded(weight, bits: int):
    """Each weight at the nearest of 2^bits levels, spread evenly over its group's range."""
    groups = weight.float().reshape(-1, WEIGHTS_IN_A_GROUP)
    lowest = groups.amin(1, keepdim=True)
    step = (groups.amax(1, keepdim=True) - lowest).clamp(min=1e-12) / (2**bits - 1)
    return (
        (((groups - lowest) / step).round() * step + lowest).reshape(weight.shape).to(weight.dtype)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    parser.add_argument("--bits", type=int, help="round the matrices of every layer to this many")
    arguments = parser.parse_args()
    source = arguments.model
    copy = arguments.out.with_name(f"{arguments.out.name}.part")
    shutil.copytree(
        source if Path(source).is_dir() else snapshot_download(source), copy, dirs_exist_ok=True
    )
    # The model ships with its cache off, so that each token would read the whole page again.
    edit_json(copy / "config.json", lambda config: config["text_config"].update(use_cache=True))
    edit_json(copy / "generation_config.json", lambda config: config.update(use_cache=True))
    edit_json(copy / "tokenizer.json", lambda config: keep_doctags(config["added_tokens"]))
    edit_json(
        copy / "tokenizer_config.json",
        lambda config: keep_doctags(config["added_tokens_decoder"].values()),
    )
    if arguments.bits:
        weights = load_file(copy / "model.safetensors")
        for name, weight in weights.items():
            if weight.ndim == 2 and ".layers." in name:
                weights[name] = rounded(weight, arguments.bits)
        save_file(weights, copy / "model.safetensors", {"format": "pt"})
    copy.rename(arguments.out)


if __name__ == "__main__":
    main()
