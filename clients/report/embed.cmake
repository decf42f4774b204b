# Writes the bytes of INPUT to OUTPUT as the items of a C array.
file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" items "${hex}")
file(WRITE "${OUTPUT}" "${items}")
