"""Byte sizes and offsets: from decorations where a type has them, and by OpenCL's rules where it does not."""
import functools


def _round_up(size, alignment):
    return -(-size // alignment) * alignment


def alignment_of(value_type):
    if value_type.kind == "Struct":
        packed = "CPacked" in value_type.decorations
        return 1 if packed else max((alignment_of(member.type) for member in value_type.members), default=1)
    return alignment_of(value_type.element) if value_type.kind in ("Array", "Matrix") else size_of(value_type)


def size_of(value_type):
    if value_type.kind == "Struct":
        return _round_up(member_offsets(value_type)[-1], alignment_of(value_type))
    if value_type.kind == "Vector":
        return (4 if value_type.count == 3 else value_type.count) * size_of(value_type.element)
    if value_type.is_composite:
        return (value_type.count or 0) * array_stride(value_type)
    return (value_type.width or 8) // 8


def array_stride(value_type):
    """Also the step of a pointer type."""
    return value_type.decorations.get("ArrayStride") or size_of(value_type.element)


@functools.lru_cache(maxsize=256)
def member_offsets(struct):
    """The offset of each member, and then of the end of the last."""
    offsets, end = [], 0
    for member in struct.members:
        if "Offset" in member.decorations:
            offsets.append(member.decorations["Offset"])
        else:
            offsets.append(end if "CPacked" in struct.decorations else _round_up(end, alignment_of(member.type)))
        end = offsets[-1] + size_of(member.type)
    return (*offsets, end)


def child_offset(value_type, index, member_decorations):
    """`member_decorations` are those of the nearest enclosing struct member, which lay out the matrices within."""
    if value_type.kind == "Struct":
        return member_offsets(value_type)[index]
    if value_type.kind not in ("Matrix", "Vector"):
        return index * array_stride(value_type)
    matrix_stride = member_decorations.get("MatrixStride")
    if matrix_stride is None:
        return index * size_of(value_type.element)
    crosses_stride = (value_type.kind == "Vector") == ("RowMajor" in member_decorations)
    return index * (matrix_stride if crosses_stride else size_of(value_type.scalar))
