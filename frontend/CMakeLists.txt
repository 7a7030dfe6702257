add_subdirectory(syntax)

file(GLOB sources CONFIGURE_DEPENDS *.cpp sema/*.cpp sema/body/*.cpp lower/*.cpp)
add_library(umber_frontend STATIC ${sources})
target_link_libraries(umber_frontend PUBLIC umber_syntax)

add_subdirectory(ide)
