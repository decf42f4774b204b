"""Compiles and optimizes shaders with glslang and spvopt."""

# Bazel uses the first of these that its flags allow. Remote execution runs the same action as a plain command.
_WORKER_REQUIREMENTS = {
    "requires-worker-protocol": "json",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-worker-cancellation": "1",
    "supports-workers": "1",
}

def _output_stem(ctx, source):
    """The source's path in its package, under a folder named after the target."""
    folder = ctx.label.package + "/" if ctx.label.package else ""
    path = source.short_path.removeprefix("../%s/" % source.owner.workspace_name).removeprefix(folder)
    return "%s/%s" % (ctx.label.name, path.removesuffix(".spv"))

def _combinations(axes):
    """Each way to give every axis one of its values, as a dictionary."""
    combinations = [{}]
    for name, values in axes.items():
        if not values:
            fail("the axis %s has no values" % name)
        combinations = [dict(earlier.items() + [(name, value)]) for earlier in combinations for value in values]
    return combinations

def _assignments(values):
    return ["%s=%s" % (name, values[name]) for name in sorted(values)]

def _variant_stem(stem, values):
    """The name that a manifest would give the variant."""
    return "%s@%s" % (stem, ",".join(_assignments(values))) if values else stem

def _compile(ctx, source, stem, macros):
    module = ctx.actions.declare_file("_unoptimized/%s.spv" % _variant_stem(stem, macros))
    arguments = ctx.actions.args()

    # Every mode starts from full debug info, so that all of them ship the same code.
    arguments.add_all(["--quiet", "-V", "-gVS", "--target-env", ctx.attr.target_env])
    arguments.add_all(ctx.attr.defines + _assignments(macros), format_each = "-D%s")
    arguments.add_all(["."] + [header.dirname or "." for header in ctx.files.hdrs], format_each = "-I%s", uniquify = True)
    arguments.add_all(ctx.attr.copts)
    arguments.add(source)
    arguments.add("-o", module)
    ctx.actions.run(
        executable = ctx.executable.glslang,
        arguments = [arguments],
        inputs = [source] + ctx.files.hdrs,
        outputs = [module],
        mnemonic = "GlslCompile",
        progress_message = "Compiling %{input}",
    )
    return module

def _optimize(ctx, module, spec_values, outputs):
    arguments = ctx.actions.args()
    arguments.use_param_file("--flagfile=%s", use_always = True)
    arguments.set_param_file_format("multiline")
    arguments.add_all(ctx.attr.opts)
    arguments.add_all(_assignments(spec_values), format_each = "--specialize=%s")
    arguments.add(ctx.attr.target_env, format = "--target-env=%s")
    arguments.add(ctx.attr.debug_info, format = "--debug-info=%s")
    if ctx.attr.debug_info == "split":
        # Bazel would only say that a declared output is missing.
        arguments.add("-Werror=missing-twin")
    arguments.add("-o", outputs[0])
    arguments.add("--", module)
    ctx.actions.run(
        executable = ctx.executable.spvopt,
        arguments = [arguments],
        inputs = [module],
        outputs = outputs,
        execution_requirements = _WORKER_REQUIREMENTS,
        mnemonic = "SpvOpt",
        progress_message = "Optimizing %{output}",
    )

def _spirv_shaders(ctx):
    modules, twins = [], []
    for source in ctx.files.srcs:
        stem = _output_stem(ctx, source)
        is_module = source.extension == "spv"
        for macros in _combinations({} if is_module else ctx.attr.axes):
            module = source if is_module else _compile(ctx, source, stem, macros)
            for spec_values in _combinations(ctx.attr.spec_axes):
                name = _variant_stem(stem, dict(macros.items() + spec_values.items()))
                outputs = [ctx.actions.declare_file(name + ".spv")]
                if ctx.attr.debug_info == "split":
                    outputs.append(ctx.actions.declare_file(name + ".dbg.spv"))
                _optimize(ctx, module, spec_values, outputs)
                modules += outputs[:1]
                twins += outputs[1:]
    return [
        DefaultInfo(files = depset(modules), runfiles = ctx.runfiles(modules)),
        OutputGroupInfo(symbols = depset(twins)),
    ]

def _tool(name):
    return attr.label(default = "@spvopt//:" + name, allow_single_file = True, executable = True, cfg = "exec")

spirv_shaders = rule(
    implementation = _spirv_shaders,
    doc = "Gives NAME/PATH.spv for each source, or NAME/PATH@A=1,B=2.spv for each variant. Debug twins are in the output group `symbols`.",
    attrs = {
        "srcs": attr.label_list(allow_files = True, mandatory = True, doc = "GLSL sources, or compiled *.spv modules."),
        "hdrs": attr.label_list(allow_files = True, doc = "Files that the sources include."),
        "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
        "axes": attr.string_list_dict(doc = "Macros and their values. Each combination is a variant."),
        "spec_axes": attr.string_list_dict(doc = "The same for spec constants, by name or id."),
        "copts": attr.string_list(doc = "More flags for glslang."),
        "opts": attr.string_list(default = ["-O"], doc = "Flags for spvopt."),
        "debug_info": attr.string(default = "keep", values = ["keep", "lines", "strip", "split"]),
        "target_env": attr.string(default = "vulkan1.2"),
        "spvopt": _tool("spvopt"),
        "glslang": _tool("glslang"),
    },
)

_MISSING_TOOL = """#!/bin/sh
echo "%s was not on PATH when Bazel looked. Install it, and run: bazel sync --configure" >&2
exit 127
"""

def _spvopt_from_path(ctx):
    for name, program in [("spvopt", "spvopt"), ("glslang", "glslangValidator")]:
        found = ctx.which(program)
        if found:
            ctx.symlink(found, name)
        else:
            # A project with compiled modules alone needs no glslang, so only running it is an error.
            ctx.file(name, _MISSING_TOOL % program, executable = True)
    ctx.file("BUILD.bazel", 'exports_files(["glslang", "spvopt"])\n')

spvopt_from_path = repository_rule(
    implementation = _spvopt_from_path,
    doc = "Offers the spvopt and glslang on PATH. Name it `spvopt`, where spirv_shaders looks by default.",
    environ = ["PATH"],
    configure = True,
    local = True,
)
