file(GLOB_RECURSE library_files CONFIGURE_DEPENDS *.umb)
add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" -DOUTPUT=embedded.cpp
            -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS ${library_files} embed.cmake
    COMMENT "Embedding the standard library"
    VERBATIM)
add_library(umber_stdlib STATIC embedded.cpp)
target_link_libraries(umber_stdlib PUBLIC umber_options)
