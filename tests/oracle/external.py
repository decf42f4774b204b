"""The instructions that reach outside the invocation: images, other invocations, rays and the pipeline.

Their results are not the real ones, only functions of their operands, which is enough to tell two modules apart.
"""
from . import grammar
from .arithmetic import moving
from .errors import InvocationEnded, Unsupported
from .memory import Cell, CellPointer
from .subgroup import ABSENT, is_convergent
from .values import POISON, Handle, extract, scalars, zip_scalars

RAY_QUERY_CANDIDATES = 2


def _without_masks(inst, operands):
    """Drops literal masks, because Offset may become ConstOffset. What they announce still counts."""
    return [value for name, value in zip(inst.operands, operands) if type(name) is not int]


def _question(machine, inst):
    """A convergent instruction gets another answer when the neighbour takes part."""
    is_together = is_convergent(inst.name) and machine.lane.exchange(inst, True) is not ABSENT
    return f"{inst.name} together" if is_together else inst.name


def _respond(machine, inst, *operands):
    return machine.world.respond(machine.types[inst.type], _question(machine, inst), _without_masks(inst, operands))


def _respond_per_component(machine, inst, *operands):
    """For derivatives and subgroup arithmetic, where a dead component may be left undefined."""
    result_type, question = machine.types[inst.type], _question(machine, inst)
    return zip_scalars(lambda *parts: machine.world.respond(result_type.scalar, question, parts), *operands)


def _query_size(machine, inst, image, *level):
    if image is POISON or POISON in level:
        return machine.types[inst.type].poison
    return machine.types[inst.type].build(
        lambda scalar, path: 2 + int(6 * machine.world.fraction(inst.name, image.name, level, path)))


def _interpolate(machine, inst, pointer, *where):
    return _respond_per_component(machine, inst, pointer.read(), machine.world.phase(where))


def _combine_with_sampler(image, sampler):
    return POISON if POISON in (image, sampler) else Handle(image.name, (sampler,))


def _read_image(machine, inst, image, coordinate, *operands):
    """Depends on all that was written to the image, so that a read cannot cross a write."""
    return machine.world.respond(machine.types[inst.type], inst.name, (
        machine.effects.image_writes[image], *_without_masks(inst, (image, coordinate, *operands))))


def _write_image(machine, inst, image, *operands):
    machine.effects.image_writes[image] += 1
    machine.effects.record(inst.name, *_without_masks(inst, (image, *operands)))


def _texel_pointer(machine, inst, image_pointer, coordinate, sample):
    image = image_pointer.read()
    if POISON in scalars((image, coordinate, sample)):
        return POISON
    key, texel_type = ("texel", image.name, coordinate, sample), machine.types[inst.type].element
    cell = machine.effects.texels.setdefault(key, Cell(machine.world.value(texel_type, *key), key))
    return CellPointer(cell, (), texel_type)


def _record(machine, inst, *operands):
    machine.effects.record(inst.name, *operands)


def _control_barrier(machine, inst, *operands):
    machine.effects.record(inst.name, *operands, shows_memory=True)
    for pointer in machine.effects.workgroup:
        # Other invocations have now written here. What they wrote depends on what this one did, which checks its
        # stores without having to tell which variable is which in another module.
        machine.spend(pointer.type.scalar_count)
        pointer.write(machine.world.respond(pointer.type, "barrier", (pointer.read(),)))


def _emit_vertex(machine, inst, *stream):
    machine.effects.record(inst.name, *stream, shows_memory=True)
    machine.effects.forget_outputs()


def _discard(machine, inst):
    machine.effects.record("discard")
    machine.effects.forget_outputs()
    raise InvocationEnded


def _demote(machine, inst):
    machine.effects.record("demote", shows_memory=True)
    machine.effects.demoted = True


def _end_invocation(machine, inst, *operands):
    machine.effects.record(inst.name.removesuffix("NV").removesuffix("KHR"), *operands)
    raise InvocationEnded


def _call_shader(storage):
    """Traces a ray or runs a callable shader. The last operand is the payload, or in the NV forms its location."""
    def handler(machine, inst, *operands):
        *arguments, payload = operands
        if isinstance(payload, int):
            payload = machine.effects.payloads.get((storage, payload))
        if payload is None:
            raise Unsupported(f"Op{inst.name} without its payload")
        machine.effects.record(inst.name, *arguments, payload.read(), shows_memory=True)
        payload.write(machine.world.respond(payload.type, inst.name, arguments))
    return handler


def _report_intersection(machine, inst, *operands):
    machine.effects.record(inst.name, *operands, shows_memory=True)
    return _respond(machine, inst, *operands)


def _initialize_query(machine, inst, query, *ray):
    query.write(Handle(("query", 0), ray))


def _update_query(machine, inst, query, *operands):
    """A query's name counts the calls of Proceed, and its state is everything that it was told."""
    old = query.read()
    if old is POISON:
        return POISON
    proceeds = old.name[1] + (inst.name == "RayQueryProceedKHR")
    query.write(Handle(("query", proceeds), (*old.state, inst.name, *operands)))
    return proceeds <= RAY_QUERY_CANDIDATES


def _ask_query(machine, inst, query, *operands):
    return _respond(machine, inst, query.read(), *operands)


def _read_clock(machine, inst, scope):
    machine.effects.clock += 1
    return machine.types[inst.type].build(lambda scalar, path: 0 if any(path) else machine.effects.clock ** 2)


def _per_member(machine, inst, scope, value, *operands):
    """Moves a value of any type between invocations."""
    question = _question(machine, inst)
    return machine.types[inst.type].build(
        lambda scalar, path: machine.world.respond(scalar, question, (extract(value, path), *operands)))


def _broadcast_first(machine, inst, *operands):
    first = machine.lane.exchange(inst, operands[-1])
    return operands[-1] if first is ABSENT else first


_OPERATIONS = {
    "SampledImage": moving(_combine_with_sampler),
    "Image": moving(lambda sampled: sampled and Handle(sampled.name)),
    "ImageRead": _read_image,
    "ImageSparseRead": _read_image,
    "ImageWrite": _write_image,
    "ImageTexelPointer": _texel_pointer,
    **dict.fromkeys(("ImageQuerySize", "ImageQuerySizeLod", "ImageQueryLevels", "ImageQuerySamples"), _query_size),
    **dict.fromkeys(("GLSL.InterpolateAt" + where for where in ("Centroid", "Sample", "Offset")), _interpolate),

    # These give the real results, so that a loop which waits for its turn ends.
    "GroupNonUniformElect": lambda machine, inst, scope: machine.lane.exchange(inst, True) is ABSENT,
    "GroupNonUniformBroadcastFirst": _broadcast_first,
    "SubgroupFirstInvocationKHR": _broadcast_first,
    "GroupNonUniformBroadcast": _per_member,
    "ControlBarrier": _control_barrier,
    "ReadClockKHR": _read_clock,

    "Kill": _discard,
    "TerminateInvocation": _discard,
    "DemoteToHelperInvocation": _demote,
    "IsHelperInvocationEXT": lambda machine, inst: machine.effects.demoted,
    "EmitVertex": _emit_vertex,
    "EmitStreamVertex": _emit_vertex,
    **dict.fromkeys(("MemoryBarrier", "EndPrimitive", "EndStreamPrimitive", "SetMeshOutputsEXT", "Printf",
                     "BeginInvocationInterlockEXT", "EndInvocationInterlockEXT",
                     "WritePackedPrimitiveIndices4x8NV"), _record),
    **dict.fromkeys(("EmitMeshTasksEXT", "IgnoreIntersectionKHR", "IgnoreIntersectionNV", "TerminateRayKHR",
                     "TerminateRayNV"), _end_invocation),
    "AssumeTrueKHR": moving(lambda condition: None),

    **dict.fromkeys(("TraceRayKHR", "TraceNV", "TraceRayMotionNV"), _call_shader("RayPayloadKHR")),
    **dict.fromkeys(("ExecuteCallableKHR", "ExecuteCallableNV"), _call_shader("CallableDataKHR")),
    "ReportIntersectionKHR": _report_intersection,
    "ConvertUToAccelerationStructureKHR": moving(lambda address: Handle(("scene", address))),
    "RayQueryInitializeKHR": _initialize_query,
    **dict.fromkeys(("RayQueryProceedKHR", "RayQueryTerminateKHR", "RayQueryConfirmIntersectionKHR",
                     "RayQueryGenerateIntersectionKHR"), _update_query),
}

_SUBGROUP_ARITHMETIC = ("IAdd", "FAdd", "IMul", "FMul", "SMin", "UMin", "FMin", "SMax", "UMax", "FMax", "Bitwise",
                        "Logical", "Shuffle", "QuadBroadcast", "QuadSwap", "Rotate")
_FAMILIES = (
    (("DPdx", "DPdy", "Fwidth", *("GroupNonUniform" + name for name in _SUBGROUP_ARITHMETIC)), _respond_per_component),
    (("RayQueryGet",), _ask_query),
    (("ImageSample", "ImageSparse", "ImageFetch", "ImageGather", "ImageDrefGather", "ImageQuery", "GroupNonUniform",
      "GroupAll", "GroupAny", "GroupBroadcast", "GroupIAdd", "GroupFAdd", "SubgroupBallotKHR", "SubgroupAll",
      "SubgroupAnyKHR", "SubgroupReadInvocationKHR", "ColorAttachmentRead", "DepthAttachmentRead",
      "StencilAttachmentRead", "FragmentFetchAMD", "FragmentMaskFetchAMD"), _respond),
)


def operations():
    table = dict(_OPERATIONS)
    for name in grammar.opcodes():
        for prefixes, handler in _FAMILIES:
            if name.startswith(prefixes):
                table.setdefault(name, handler)
    return table
