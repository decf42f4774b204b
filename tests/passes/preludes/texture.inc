; After compute.inc: a texture and a sampler.
                 OpDecorate %texture DescriptorSet 1
                 OpDecorate %texture Binding 0
                 OpDecorate %sampler DescriptorSet 1
                 OpDecorate %sampler Binding 1
        %float = OpTypeFloat 32
         %vec2 = OpTypeVector %float 2
         %vec4 = OpTypeVector %float 4
           %f0 = OpConstant %float 0
       %origin = OpConstantNull %vec2
      %t_image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %t_sampler = OpTypeSampler
    %t_sampled = OpTypeSampledImage %t_image
    %ptr_image = OpTypePointer UniformConstant %t_image
  %ptr_sampler = OpTypePointer UniformConstant %t_sampler
      %texture = OpVariable %ptr_image UniformConstant
      %sampler = OpVariable %ptr_sampler UniformConstant
