"""What an unknown scan or photo shows of itself, with no OCR and no clean page to compare with."""
