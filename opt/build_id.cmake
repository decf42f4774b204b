# Writes OUTPUT, a header whose SPVOPT_BUILD_ID is a hash of FILES: the optimizer's sources and its grammar tables. Paths
# and line endings stay out of the hash, so that every checkout of one commit gets the same id.
set(digests "")
foreach(path IN LISTS FILES)
  file(READ "${path}" text)
  string(REPLACE "\r\n" "\n" text "${text}")
  string(SHA256 digest "${text}")
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 id "${VERSION}${digests}")
string(SUBSTRING "${id}" 0 16 id)
file(WRITE "${OUTPUT}" "#define SPVOPT_VERSION \"${VERSION}\"\n#define SPVOPT_BUILD_ID \"${id}\"\n")
