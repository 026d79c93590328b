"""One physical model of a photo: the sheet's shape, the camera, and what lies around the sheet."""
