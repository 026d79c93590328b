"""Writes the JSON Schemas beside this file from the classes that read and write each format."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from tashif.dataset.schema import Annotation, Manifest
from tashif.evaluate.compare import Comparison
from tashif.evaluate.results import Result
from tashif.evaluate.shrink_folder import ShrinkRecord
from tashif.grading.results import Grades
from tashif.templates.toml_format import TomlTemplate

FORMATS: dict[str, tuple[type[BaseModel], JsonSchemaMode, str]] = {
    "manifest": (Manifest, "serialization", "A set's manifest.json."),
    "annotation": (Annotation, "serialization", "A file in a set's annotations folder."),
    "result": (Result, "serialization", "What `tashif eval --json` writes."),
    "comparison": (Comparison, "serialization", "What `tashif compare --json` writes."),
    "grades": (Grades, "serialization", "What `tashif grade --json` writes."),
    "shrink": (ShrinkRecord, "serialization", "The shrink.json that `tashif shrink` writes."),
    "template": (
        TomlTemplate,
        "validation",
        "A template's TOML. Reading it checks more than this.",
    ),
}
COLOUR = {"type": "string", "pattern": "^#?[0-9A-Fa-f]{6}$"}


class AsWritten(GenerateJsonSchema):
    """Describes values as they stand in the file, before a reader converts them."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        converted = super().function_before_schema(schema)
        is_colour = converted.get("prefixItems") == [{"type": "integer"}] * 3
        return dict(COLOUR) if is_colour else converted

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        if described.get("pattern") == COLOUR["pattern"] and "default" in described:
            described["default"] = "#" + bytes(described["default"]).hex()
        return described


def schema_text(name: str) -> str:
    model, mode, description = FORMATS[name]
    schema = model.model_json_schema(mode=mode, schema_generator=AsWritten)
    if "default" in (version := schema["properties"].get("schema_version", {})):
        version["const"] = version.pop("default")
        schema["required"].insert(0, "schema_version")
    if model is TomlTemplate:  # a label is a list of texts, or one text
        labels = schema["properties"]["labels"]
        several = labels["additionalProperties"]
        for bound in ("min", "max"):  # pydantic names them as if they were a string's
            several[f"{bound}Items"] = several.pop(f"{bound}Length")
        labels["additionalProperties"] = {"anyOf": [several["items"], several]}
    head = {"$schema": AsWritten.schema_dialect, "title": f"Tashif {name}"}
    whole = head | schema | head | {"description": description}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for format_name in FORMATS:
        path = Path(__file__).with_name(f"{format_name}.schema.json")
        path.write_text(schema_text(format_name), encoding="utf-8")
