# Joins the viewer's HTML, CSS and JavaScript into one page, and embeds that in the library.
# Included, it adds the build step; the step then runs this same file as a script.

set(viewer ${CMAKE_CURRENT_LIST_DIR})

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE viewer_files CONFIGURE_DEPENDS ${viewer}/*.html ${viewer}/*.css ${viewer}/*.js)
  set(viewer_header ${PROJECT_BINARY_DIR}/generated/viewer_template.h)
  add_custom_command(OUTPUT ${viewer_header}
                     COMMAND ${CMAKE_COMMAND} -DHEADER=${viewer_header} -P ${CMAKE_CURRENT_LIST_FILE}
                     DEPENDS ${viewer_files} ${CMAKE_CURRENT_LIST_FILE}
                     COMMENT "Embedding the viewer" VERBATIM)
  target_sources(reel_convert PRIVATE ${viewer_header})
  return()
endif()

cmake_minimum_required(VERSION 3.16)

# The files' text, without indentation or the comments that start a line.
function(join_files result)
  set(joined "")
  foreach(path ${ARGN})
    file(READ ${path} text)
    string(REGEX REPLACE "\n +" "\n" text "\n${text}")
    string(REGEX REPLACE "\n/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "\n" text "${text}")
    string(REGEX REPLACE "\n//[^\n]*" "" text "${text}")
    string(APPEND joined "${text}")
  endforeach()
  string(REGEX REPLACE "\n+" "\n" joined "${joined}")
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

file(GLOB styles ${viewer}/style/*.css)
file(GLOB modules ${viewer}/script/*/*.js)
join_files(page ${viewer}/page/page.html)
join_files(style ${styles})
join_files(script ${modules} ${viewer}/script/main.js)

# The modules become one, so their top-level names must differ, and only main.js may use another
# module's names while it loads.
string(REGEX REPLACE "\nimport {[^}]*} from [^\n]*" "" script "${script}")
string(REPLACE "\nexport " "\n" script "${script}")

string(REPLACE "{{style}}" "${style}" page "${page}")
string(REPLACE "{{script}}" "${script}" page "${page}")
string(STRIP "${page}" page)
file(WRITE ${HEADER}.html "${page}\n")

# Numbers and not a string, which C11 lets a compiler limit to 4,095 bytes.
file(READ ${HEADER}.html bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${HEADER} "static const unsigned char viewer_template[] = {\n${bytes}};\n")
