#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// Swift cannot call a variadic C function.
static inline int roster_db_config(sqlite3 *db, int option, int value) {
  return sqlite3_db_config(db, option, value, (int *)0);
}

// Glibc hides memmem from Swift unless _GNU_SOURCE is set.
void *memmem(const void *, size_t, const void *, size_t);

static inline int roster_contains(const void *text, int count, const void *word, int length) {
  return text && word && memmem(text, count, word, length);
}

// Takes or releases locks of the write-ahead log, as SQLite itself does. Its index must be open.
static inline int roster_wal_lock(sqlite3 *db, int slot, int count, int action) {
  sqlite3_file *file = NULL;
  int status = sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  if (status != SQLITE_OK) return status;
  return file->pMethods->xShmLock(file, slot, count, action | SQLITE_SHM_EXCLUSIVE);
}

// Glibc hides these too.
#if defined(__linux__) && !defined(F_OFD_SETLK)
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif

// Locks or unlocks some bytes of a file. Returns 0, or errno.
// The lock belongs to this descriptor, and not to the process.
static inline int roster_lock(int descriptor, int type, int64_t start, int64_t length) {
#ifdef F_OFD_SETLK
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return fcntl(descriptor, F_OFD_SETLK, &range) == 0 ? 0 : errno;
#else
  return EINVAL;
#endif
}

// Whether another descriptor holds a lock on any of these bytes.
static inline int roster_is_locked(int descriptor, int64_t start, int64_t length) {
#ifdef F_OFD_GETLK
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
#else
  return 0;
#endif
}
