; An OpenCL kernel's declarations. The test defines %main, which takes a pointer and a number.
                 OpCapability Addresses
                 OpCapability Kernel
                 OpCapability Int64
                 OpMemoryModel Physical64 OpenCL
                 OpEntryPoint Kernel %main "main"
         %void = OpTypeVoid
         %bool = OpTypeBool
         %uint = OpTypeInt 32 0
         %pair = OpTypeStruct %uint %uint
         %true = OpConstantTrue %bool
           %u0 = OpConstant %uint 0
           %u1 = OpConstant %uint 1
           %u2 = OpConstant %uint 2
           %u9 = OpConstant %uint 9
     %ptr_uint = OpTypePointer Function %uint
     %ptr_pair = OpTypePointer Function %pair
     %ptr_word = OpTypePointer CrossWorkgroup %uint
      %fn_uint = OpTypeFunction %uint %uint
      %fn_main = OpTypeFunction %void %ptr_word %uint
