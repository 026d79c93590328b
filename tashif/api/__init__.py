"""The code behind the names in `tashif.__all__`. Import those from `tashif`."""
