; A compute shader's declarations, with four words at binding 0. The test defines %main.
                 OpCapability Shader
                 OpMemoryModel Logical GLSL450
                 OpEntryPoint GLCompute %main "main"
                 OpExecutionMode %main LocalSize 1 1 1
                 OpName %data "data"
                 OpDecorate %block Block
                 OpMemberDecorate %block 0 Offset 0
                 OpMemberDecorate %block 1 Offset 4
                 OpMemberDecorate %block 2 Offset 8
                 OpMemberDecorate %block 3 Offset 12
                 OpDecorate %data DescriptorSet 0
                 OpDecorate %data Binding 0
         %void = OpTypeVoid
         %bool = OpTypeBool
         %uint = OpTypeInt 32 0
        %uvec2 = OpTypeVector %uint 2
         %pair = OpTypeStruct %uint %uint
      %fn_void = OpTypeFunction %void
      %fn_uint = OpTypeFunction %uint %uint
         %true = OpConstantTrue %bool
        %false = OpConstantFalse %bool
           %u0 = OpConstant %uint 0
           %u1 = OpConstant %uint 1
           %u2 = OpConstant %uint 2
           %u3 = OpConstant %uint 3
           %u4 = OpConstant %uint 4
           %u5 = OpConstant %uint 5
           %u9 = OpConstant %uint 9
        %block = OpTypeStruct %uint %uint %uint %uint
    %ptr_block = OpTypePointer StorageBuffer %block
     %ptr_word = OpTypePointer StorageBuffer %uint
     %ptr_uint = OpTypePointer Function %uint
     %ptr_pair = OpTypePointer Function %pair
         %data = OpVariable %ptr_block StorageBuffer
