# Compiles data files into a library, so that the binary needs nothing beside it.
# Defines `const std::map<std::string_view, std::string_view>& FUNCTION()`, from file name to contents.
function(embed library function)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(rows "")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    get_filename_component(name "${file}" NAME)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(source "${CMAKE_BINARY_DIR}/embedded/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <map>
#include <string_view>
namespace shakedown {
const std::map<std::string_view, std::string_view>& @function@() {
static const std::map<std::string_view, std::string_view> files{
@rows@};
return files;
}
}
]])
  target_sources(${library} PRIVATE "${source}")
endfunction()
