"""Reading a result back from its JSON file."""

import json
from pathlib import Path

from pydantic import ValidationError

from tashif.documents.parsed_values import unusable_values
from tashif.documents.problems import json_faults
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.evaluate.results import SCHEMA_VERSION, Result

_MAX_RESULT_BYTES = 2048 << 20


def read_result(path: str | Path) -> Result:
    cure = "Make one with `tashif eval --json FILE`."
    try:
        content = json.loads(read_text(Path(path), _MAX_RESULT_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}). {cure}") from error
    version = content.get("schema_version") if isinstance(content, dict) else None
    # A set's manifest, which lists `files`, counts its versions apart.
    if isinstance(version, int) and version > SCHEMA_VERSION and "files" not in content:
        raise InputError(f"{path} was written by a newer Tashif (schema {version}). Upgrade.")
    if faults := unusable_values(content):
        raise InputError(f"{path} is not a result ({faults[0]}). {cure}")
    try:
        return Result.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{path} is not a result ({json_faults(error)[0]}). {cure}") from error
