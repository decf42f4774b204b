"""glslang and SPIRV-Tools, called in this process where ./dev has installed their shared libraries.

Starting the programs costs several times what they then do for a small module. The programs remain the authority: they
word every complaint, and do all the work where there is no library.
"""

from __future__ import annotations

import ctypes
import functools
import tempfile
from ctypes import POINTER, byref, c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from support import tools

PRESERVE_NUMERIC_IDS, NO_HEADER = 1 << 1, 1 << 5
GLSL, VULKAN, SPIRV, NO_PROFILE = 1, 1, 1, 1
STAGES = {"geom": 3, "frag": 4, "comp": 5}
SPIRV_RULES, VULKAN_RULES, DEBUG_INFO = 1 << 3, 1 << 4, 1 << 10
SPIRV_OF_VULKAN = (0, 3, 5, 6)  # minor versions
# glslang's structures change between releases. Those below are this one's.
GLSLANG_OF_THE_STRUCTURES = (16, 6)
SET_DEBUG_INFO = "_ZN7glslang7TShader12setDebugInfoEb"


class CompileError(Exception):
    pass


class Span(ctypes.Structure):
    """Both spv_binary_t, which counts words, and spv_text_t."""

    _fields_ = [("data", c_void_p), ("count", c_size_t)]


class GlslangInput(ctypes.Structure):
    _fields_ = [*((name, c_int) for name in ("language", "stage", "client", "client_version", "target", "version")),
                ("code", c_char_p),
                *((name, c_int) for name in ("default_version", "profile", "force", "forward_compatible", "messages")),
                ("resource", c_void_p), ("include_callbacks", c_void_p * 4)]


class GlslangOptions(ctypes.Structure):
    _fields_ = [*((name, c_bool) for name in ("debug_info", "strip", "no_optimizer", "for_size", "for_speed",
                                              "disassemble", "validate", "nonsemantic", "nonsemantic_source",
                                              "compile_only", "expanded_bound")),
                *((name, c_char_p) for name in ("signature", "command_line", "folder"))]


@functools.cache
def library(name: str) -> ctypes.CDLL | None:
    path = tools.COMPILERS_PREFIX / "lib" / f"lib{name}.so"
    return ctypes.CDLL(str(path)) if path.exists() else None


def pointer_from(function: Any, *arguments: object) -> c_void_p:
    function.restype = c_void_p
    return c_void_p(function(*arguments))


@functools.cache
def context(target_env: str) -> c_void_p:
    spirv_tools, number = library("SPIRV-Tools-shared"), c_int()
    assert spirv_tools
    spirv_tools.spvParseTargetEnv.restype = c_bool
    if not spirv_tools.spvParseTargetEnv(target_env.encode(), byref(number)):
        raise ValueError(f"SPIRV-Tools knows no environment {target_env}")
    return pointer_from(spirv_tools.spvContextCreate, number)


def is_valid(module: bytes, target_env: str) -> bool:
    if spirv_tools := library("SPIRV-Tools-shared"):
        return not spirv_tools.spvValidateBinary(context(target_env), module, c_size_t(len(module) // 4), None)
    return tools.validation_error(module, target_env) is None


@functools.lru_cache(maxsize=64)
def validation_error(module: bytes, target_env: str) -> str | None:
    return None if is_valid(module, target_env) else tools.validation_error(module, target_env)


def disassemble(module: bytes, target_env: str) -> str:
    """With numbers for ids."""
    spirv_tools, text = library("SPIRV-Tools-shared"), POINTER(Span)()
    if spirv_tools and not spirv_tools.spvBinaryToText(context(target_env), module, c_size_t(len(module) // 4),
                                                       NO_HEADER, byref(text), None):
        result = ctypes.string_at(text.contents.data, text.contents.count)
        spirv_tools.spvTextDestroy(text)
        return result.decode()
    return tools.run(tools.tool("spirv-dis"), "--raw-id", "--no-header", "--no-color", "-",
                     stdin=module).stdout.decode()


def assemble(source: str, target_env: str) -> bytes:
    """Keeps the numbers of ids."""
    spirv_tools, text, binary = library("SPIRV-Tools-shared"), source.encode(), POINTER(Span)()
    if spirv_tools and not spirv_tools.spvTextToBinaryWithOptions(context(target_env), text, c_size_t(len(text)),
                                                                  PRESERVE_NUMERIC_IDS, byref(binary), None):
        result = ctypes.string_at(binary.contents.data, 4 * binary.contents.count)
        spirv_tools.spvBinaryDestroy(binary)
        return result
    return tools.run(tools.tool("spirv-as"), "--preserve-numeric-ids", "--target-env", target_env, "-", "-o", "-",
                     stdin=text).stdout


def compile_by_program(source: str, target_env: str, debug_flag: str, stage: str = "comp") -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder, file_name = Path(name), f"program.{stage}"
        (folder / file_name).write_text(source)
        result = tools.run(tools.tool("glslang"), "-V", debug_flag, "--target-env", target_env, file_name, cwd=folder,
                           check=False)
        if result.returncode:
            raise CompileError(f"glslang: {result.stdout.decode(errors='replace')}")
        return (folder / f"{stage}.spv").read_bytes()


@functools.cache
def glslang_library() -> ctypes.CDLL | None:
    glslang = library("glslang") if tools.version("glslang")[:2] == GLSLANG_OF_THE_STRUCTURES else None
    if glslang:
        glslang.glslang_initialize_process()
    return glslang


def compile_by_library(source: str, target_env: str, stage: str = "comp") -> bytes | None:
    """As with -gVS."""
    glslang, limits = glslang_library(), library("glslang-default-resource-limits")
    if not glslang or not limits:
        return None
    minor, code, messages = int(target_env[-1]), source.encode(), SPIRV_RULES | VULKAN_RULES | DEBUG_INFO
    settings = GlslangInput(GLSL, STAGES[stage], VULKAN, 1 << 22 | minor << 12, SPIRV,
                            1 << 16 | SPIRV_OF_VULKAN[minor] << 8, code, 100, NO_PROFILE, False, False, messages,
                            pointer_from(limits.glslang_default_resource))
    shader = pointer_from(glslang.glslang_shader_create, byref(settings))
    program = pointer_from(glslang.glslang_program_create)
    try:
        # The C interface lacks this, and without it there are no lexical blocks. A shader starts with its TShader.
        glslang[SET_DEBUG_INFO](ctypes.cast(shader, POINTER(c_void_p)).contents, True)
        glslang.glslang_shader_set_preprocessed_code(shader, code)
        glslang.glslang_program_add_shader(program, shader)
        if not (glslang.glslang_shader_parse(shader, byref(settings))
                and glslang.glslang_program_link(program, messages)):
            return None
        glslang.glslang_program_set_source_file(program, STAGES[stage], f"program.{stage}".encode())
        options = GlslangOptions(debug_info=True, no_optimizer=True, nonsemantic=True, nonsemantic_source=True,
                                 signature=b"glslang", command_line=b"-V -gVS", folder=b"/")
        glslang.glslang_program_SPIRV_generate_with_options(program, STAGES[stage], byref(options))
        return ctypes.string_at(pointer_from(glslang.glslang_program_SPIRV_get_ptr, program),
                                4 * glslang.glslang_program_SPIRV_get_size(program))
    finally:
        glslang.glslang_program_delete(program)
        glslang.glslang_shader_delete(shader)


def compile_glsl(source: str, target_env: str, debug_flag: str, stage: str = "comp") -> bytes:
    """Raises CompileError."""
    return compile_by_library(source, target_env, stage) or compile_by_program(source, target_env, debug_flag, stage)
