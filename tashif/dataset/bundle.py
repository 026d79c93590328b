"""One document's share of a set, in memory: made anywhere, and committed whole or not at all."""

from dataclasses import dataclass, field
from typing import Any

from tashif.dataset.hashes import sha256
from tashif.dataset.schema import Annotation, Sample, SearchTotals, Source, Transcript


@dataclass(slots=True)
class Bundle:
    """Ids must be safe as file names (`documents.ids`) and unique in the set."""

    files: dict[str, bytes] = field(default_factory=dict)
    samples: list[Sample] = field(default_factory=list)
    transcripts: list[Transcript] = field(default_factory=list)
    others: dict[str, str] = field(default_factory=dict)  # hashes of the files that neither names
    search: SearchTotals | None = None

    def add_sample(
        self,
        id: str,
        image: bytes,
        suffix: str,
        truth: str,
        category: str,
        source: Source,
        annotation: Annotation | None = None,
        **details: Any,
    ) -> None:
        """`details` are further keys of `Sample`: document, rung, languages, ..."""
        image_path, truth_path = f"images/{id}{suffix}", f"ground_truth/{id}.txt"
        self.samples.append(
            Sample(
                id=id,
                image=image_path,
                ground_truth=truth_path,
                category=category,
                source=source,
                sha256=self._add(image_path, image),
                truth_sha256=self._add(truth_path, truth.encode()),
                **(self._add_annotation(id, annotation) if annotation else {}),
                **details,
            )
        )

    def add_transcript(self, id: str, text: str, annotation: Annotation, **details: Any) -> None:
        """`details` are further keys of `Transcript`: document, rung, family, ..."""
        path = f"transcripts/{id}.txt"
        digest = self._add(path, text.encode())
        self.transcripts.append(
            Transcript(
                id=id, text=path, sha256=digest, **self._add_annotation(id, annotation), **details
            )
        )

    def add_file(self, path: str, content: bytes) -> None:
        self.others[path] = self._add(path, content)

    def _add_annotation(self, id: str, annotation: Annotation) -> dict[str, Any]:
        path = f"annotations/{id}.json"
        content = annotation.model_dump_json(exclude_none=True).encode() + b"\n"
        return {"annotation": path, "annotation_sha256": self._add(path, content)}

    def _add(self, path: str, content: bytes) -> str:
        if path in self.files:
            raise ValueError(f"{path} was added twice")
        self.files[path] = content
        return sha256(content)
