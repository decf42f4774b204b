; After compute.inc: a source of four lines of four characters, with a function and a variable `v`.
                 OpExtension "SPV_KHR_non_semantic_info"
          %dbg = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
       %s_file = OpString "test.glsl"
       %s_text = OpString "abcd
abcd
abcd
abcd"
       %s_main = OpString "main"
       %s_uint = OpString "uint"
          %s_v = OpString "v"
          %u32 = OpConstant %uint 32
           %u6 = OpConstant %uint 6
       %source = OpExtInst %void %dbg DebugSource %s_file %s_text
         %unit = OpExtInst %void %dbg DebugCompilationUnit %u1 %u4 %source %u2
       %no_ops = OpExtInst %void %dbg DebugExpression
       %d_uint = OpExtInst %void %dbg DebugTypeBasic %s_uint %u32 %u6 %u0
         %d_fn = OpExtInst %void %dbg DebugTypeFunction %u3 %void
       %d_main = OpExtInst %void %dbg DebugFunction %s_main %d_fn %source %u1 %u1 %unit %s_main %u3 %u1
          %d_v = OpExtInst %void %dbg DebugLocalVariable %s_v %d_uint %source %u2 %u1 %d_main %u4
