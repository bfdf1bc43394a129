"""Values that requests carry, bounded to what both databases can store."""

from typing import Annotated

from msgspec import Meta

Id = Annotated[int, Meta(ge=0, le=2**53)]
Note = Annotated[str, Meta(max_length=5000, pattern=r"^[^\x00]*$")]
