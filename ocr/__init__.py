"""OCR engines and the guided reading. Private."""
