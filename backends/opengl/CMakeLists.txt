# For the tests alone. Only the headers: EGL is opened on demand.
find_path(UMBER_EGL_FOLDER EGL/egl.h REQUIRED)

umber_library(umber_opengl umber_device ${CMAKE_DL_LIBS})
target_include_directories(umber_opengl SYSTEM PRIVATE "${UMBER_EGL_FOLDER}")
