# Writes OUTPUT, a header whose SPVOPT_BUILD_ID is a hash of the files that the file LIST names, and beside it
# build_id.txt, the text that was hashed.
# Folders and line endings stay out of the hash, so that every checkout of one commit gets the same id.
set(listing "version ${VERSION}\n")
file(READ "${LIST}" files)
string(STRIP "${files}" files)
foreach(path IN LISTS files)
  file(READ "${path}" text)
  string(REPLACE "\r\n" "\n" text "${text}")
  string(SHA256 digest "${text}")
  cmake_path(GET path FILENAME name)
  string(APPEND listing "${digest} ${name}\n")
endforeach()
string(SHA256 id "${listing}")
string(SUBSTRING "${id}" 0 16 id)
cmake_path(REPLACE_EXTENSION OUTPUT txt OUTPUT_VARIABLE listing_file)
file(WRITE "${listing_file}" "${listing}")
file(WRITE "${OUTPUT}" "#define SPVOPT_VERSION \"${VERSION}\"\n#define SPVOPT_BUILD_ID \"${id}\"\n")
