#include "backends/opengl/context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include "ir/support/format.h"

namespace umber::opengl {
namespace {

using device::Error;

[[noreturn]] void no_device(std::string_view why) {
    throw Error(Error::Kind::NoDevice, format("{}; on Debian, install `libegl1` and `libgl1-mesa-dri`", why));
}

}  // namespace

#define UMBER_EGL(Name) reinterpret_cast<decltype(&::egl##Name)>(::dlsym(library_, "egl" #Name))

// The library and the display are shared by all contexts, and stay open.
Context::Context(Api api) : api_(api), library_(::dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL)) {
    if (library_ == nullptr || UMBER_EGL(GetPlatformDisplay) == nullptr) no_device("there is no EGL 1.5");
    display_ = UMBER_EGL(GetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (display_ == nullptr || UMBER_EGL(Initialize)(display_, nullptr, nullptr) == EGL_FALSE) {
        no_device("EGL has no surfaceless display");
    }
    UMBER_EGL(BindAPI)(is_es() ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, is_es() ? 3 : 4, EGL_CONTEXT_MINOR_VERSION, is_es() ? 2 : 5,
                              EGL_NONE};
    context_ = UMBER_EGL(CreateContext)(display_, nullptr, nullptr, version);
    if (context_ == nullptr) no_device(is_es() ? "there is no OpenGL ES 3.2" : "there is no OpenGL 4.5");

    const auto find = UMBER_EGL(GetProcAddress);
#define UMBER_GL_FUNCTION(Name) Name = reinterpret_cast<decltype(Name)>(find("gl" #Name));
#include "backends/opengl/functions.def"
    make_current();
    PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    PixelStorei(GL_PACK_ALIGNMENT, 1);
    if (!is_es()) Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    // Rows count from the other side than Vulkan's, which turns every triangle over.
    FrontFace(GL_CW);
    if (!is_es()) PointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
}

Context::~Context() {
    UMBER_EGL(MakeCurrent)(display_, nullptr, nullptr, nullptr);
    UMBER_EGL(DestroyContext)(display_, context_);
}

void Context::make_current() const {
    if (UMBER_EGL(MakeCurrent)(display_, nullptr, nullptr, context_) == EGL_FALSE) {
        throw Error(Error::Kind::Driver, "EGL cannot make the context current");
    }
}

void Context::check(std::string_view doing) const {
    if (const GLenum error = GetError(); error != GL_NO_ERROR) {
        throw Error(Error::Kind::Driver, format("OpenGL cannot {}: error {:#x}", doing, error));
    }
}

}  // namespace umber::opengl
