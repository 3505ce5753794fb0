#include <zlib.h>

// Expands raw DEFLATE data. Returns its length, or -1 if it is damaged or does not fit.
// In C, as inflateInit2 is a macro and a stream must keep its address.
static inline long roster_inflate(const Bytef *input, uInt count, Bytef *output, uInt capacity) {
  z_stream stream = {
    .next_in = (Bytef *)input, .avail_in = count, .next_out = output, .avail_out = capacity};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return -1;
  long length = inflate(&stream, Z_FINISH) == Z_STREAM_END ? (long)stream.total_out : -1;
  inflateEnd(&stream);
  return length;
}
