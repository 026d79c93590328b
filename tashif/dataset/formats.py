"""The names of the formats, apart from their code so that `--help` stays quick."""

IMPORT_FORMATS = ("funsd", "sroie", "cord", "pubtabnet", "omnidocbench", "pairs")
EXPORT_FORMATS = ("imagefolder", "donut", "tesstrain", "paddleocr", "coco", "page", "chat")
SPLITS = ("train", "validation", "test")
