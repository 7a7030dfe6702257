cmake_minimum_required(VERSION 3.25)
project(Fetching LANGUAGES C)
enable_testing()

include(FetchContent)
FetchContent_Declare(Umber GIT_REPOSITORY "${UMBER_URL}" GIT_TAG main)
FetchContent_MakeAvailable(Umber)

add_subdirectory(../c c)
