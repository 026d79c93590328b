"""Tashif: documents as hard as you ask for, whose labels are still true."""
