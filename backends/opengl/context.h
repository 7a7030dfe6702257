#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "backends/opengl/opengl.h"

namespace umber::opengl {

/// An OpenGL 4.5 or OpenGL ES 3.2 context without a window, and its functions.
class Context {
public:
    explicit Context(Api api);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    void make_current() const;
    /// Throws if a call has failed since the last check.
    void check(std::string_view doing) const;
    bool is_es() const { return api_ == Api::OpenGlEs; }

#define UMBER_GL_FUNCTION(Name) decltype(&::gl##Name) Name = nullptr;
#include "backends/opengl/functions.def"

private:
    Api api_;
    void* library_ = nullptr;
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace umber::opengl
