# Joins the viewer's HTML, CSS and JavaScript into one page, and embeds that in the library,
# as it does the SVG's script.
# Included, it adds the build step; the step then runs this same file as a script.

set(viewer ${CMAKE_CURRENT_LIST_DIR})
set(picture_files ${viewer}/script/data/pattern.js ${viewer}/../outputs/svg/picture.js)

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE viewer_files CONFIGURE_DEPENDS ${viewer}/*.html ${viewer}/*.css ${viewer}/*.js)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  set(viewer_headers ${generated}/viewer_template.h ${generated}/picture_script.h)
  add_custom_command(OUTPUT ${viewer_headers}
                     COMMAND ${CMAKE_COMMAND} -DFOLDER=${generated} -P ${CMAKE_CURRENT_LIST_FILE}
                     DEPENDS ${viewer_files} ${picture_files} ${CMAKE_CURRENT_LIST_FILE}
                     COMMENT "Embedding the viewer" VERBATIM)
  target_sources(reel_convert PRIVATE ${viewer_headers})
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

# The modules become one, so their top-level names must differ, and only the last may use another
# module's names while it loads.
function(join_modules result)
  join_files(script ${ARGN})
  string(REGEX REPLACE "\nimport {[^}]*} from [^\n]*" "" script "${script}")
  string(REPLACE "\nexport " "\n" script "${script}")
  set(${result} "${script}" PARENT_SCOPE)
endfunction()

# Numbers and not a string, which C11 lets a compiler limit to 4,095 bytes.
function(write_header name text)
  file(WRITE ${FOLDER}/${name}.txt "${text}")
  file(READ ${FOLDER}/${name}.txt bytes HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  file(WRITE ${FOLDER}/${name}.h "static const unsigned char ${name}[] = {\n${bytes}};\n")
endfunction()

file(GLOB styles ${viewer}/style/*.css)
file(GLOB modules ${viewer}/script/*/*.js)
join_files(page ${viewer}/page/page.html)
join_files(style ${styles})
join_modules(script ${modules} ${viewer}/script/main.js)
string(REPLACE "{{style}}" "${style}" page "${page}")
string(REPLACE "{{script}}" "${script}" page "${page}")
string(STRIP "${page}" page)
write_header(viewer_template "${page}\n")

join_modules(script ${picture_files})
write_header(picture_script "${script}")
