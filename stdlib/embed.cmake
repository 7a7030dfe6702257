# Writes OUTPUT, a C++ file that holds the text of every .umb file below FOLDER.
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*.umb")
list(SORT paths)
set(entries "")
foreach(path IN LISTS paths)
    file(READ "${FOLDER}/${path}" text)
    string(APPEND entries "    {\"std/${path}\", R\"umber(${text})umber\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"stdlib/embedded.h\"
using namespace std::string_view_literals;
namespace umber::stdlib {
constexpr EmbeddedFile kFiles[] = {
${entries}};
std::span<const EmbeddedFile> embedded_files() { return kFiles; }
}
")
