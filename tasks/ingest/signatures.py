"""What a file's first bytes say that it is."""

import re

_OPEN_DOCUMENT = rb"PK\x03\x04(?s:.{26})mimetypeapplication/vnd\.oasis"
# A TAR comes first, because it opens with a member's name, which may be anything.
_PACKINGS = {
    "tar": re.compile(rb"(?s).{257}ustar(?:\x0000|  \0)"),
    "zip": re.compile(rb"(?!%b)PK(?:\x03\x04|\x05\x06)" % _OPEN_DOCUMENT),
    "gzip": re.compile(rb"\x1f\x8b\x08"),
    "bzip2": re.compile(rb"BZh[1-9]1AY&SY"),
    "xz": re.compile(rb"\xfd7zXZ\0"),
}
_OTHER_ARCHIVES = {
    "a 7z archive": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive": rb"Rar!\x1a\x07",
    "an LZH archive": rb"(?s)..-l[hz][0-9ds]-",
    "an ISO disc image": rb"(?s).{32769}(?:CD001|BEA01)\x01",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "the first part of a split ZIP": rb"PK\x07\x08",
}
_IMAGE = re.compile(rb"II\*\0|MM\0\*|\xff\xd8\xff|\x89PNG|GIF8[79]a")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*+<")


def packing_of(head: bytes) -> str | None:
    return next((packing for packing, signature in _PACKINGS.items() if signature.match(head)), None)


def is_markup(head: bytes) -> bool:
    return bool(_MARKUP.match(head))


def why_never_read(head: bytes) -> str | None:
    """For the kinds of file that are known, and that no reader takes."""
    if _IMAGE.match(head):
        return "it is an image, and has no text to read"
    if head.startswith(rb"{\rtf"):
        return "it is RTF: save it as .docx or as text"
    if re.match(_OPEN_DOCUMENT, head):
        return "it is in OpenDocument's format: save it as .xlsx or .docx"
    kind = next((kind for kind, signature in _OTHER_ARCHIVES.items() if re.match(signature, head)), None)
    return kind and f"it is {kind}, which is not read: unpack it, or pack it as one ZIP or TAR"
