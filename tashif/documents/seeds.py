"""Seeds that depend on names alone, never on order, worker, hash seed or clock."""

import hashlib

MAX_SEED = 2**53 - 1  # JSON readers hold no more


def derive_seed(*parts: str | int) -> int:
    """A 48-bit seed, which survives JSON readers that hold numbers as doubles."""
    key = "\x1f".join(str(part) for part in parts).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(key, digest_size=6).digest())
