// GLSL for OpenGL, OpenGL ES and Vulkan.
#include "backends/cross/languages.h"
#include "backends/cross/translator.h"

namespace umber::cross {

std::string write_glsl(const Job& job) {
    Translator<spirv_cross::CompilerGLSL> translator(job);
    spirv_cross::CompilerGLSL::Options options = translator.get_common_options();
    options.version = job.version;
    options.es = job.language == Language::GlslEs;
    options.vulkan_semantics = job.language == Language::GlslVulkan;
    translator.set_common_options(options);
    if (is_opengl(job.language)) {
        translator.build_dummy_sampler_for_combined_images();
        translator.build_combined_image_samplers();
    }
    return translator.compile();
}

}  // namespace umber::cross
