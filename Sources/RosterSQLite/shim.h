#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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

// Adds a file's identity, size and times to a sum, which does not depend on the order of the files.
static inline int roster_add_file(uint64_t *sum, const char *path) {
  struct stat file;
  if (stat(path, &file) != 0) return 0;
#ifdef __APPLE__
  struct timespec changed = file.st_ctimespec;
#else
  struct timespec changed = file.st_ctim;
#endif
  uint64_t parts[] = {file.st_ino, file.st_size, changed.tv_sec, changed.tv_nsec}, hash = 0;
  for (int index = 0; index < 4; index++) {
    hash = (hash ^ parts[index]) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  *sum += hash;
  return 1;
}

// roster_program_files() is a sum over the files that this program was loaded from, so it changes
// when any of them is built or installed again. It is 0 if one of them cannot be found.
#ifdef __APPLE__
#include <mach-o/dyld.h>

static inline uint64_t roster_program_files(void) {
  uint64_t sum = 0;
  for (uint32_t index = 0; index < _dyld_image_count(); index++) {
    const char *path = _dyld_get_image_name(index);
    // The system's own libraries are in a cache, and have no files.
    if (!path || !strncmp(path, "/System/", 8) || !strncmp(path, "/usr/lib/", 9)) continue;
    if (!roster_add_file(&sum, path)) return 0;
  }
  return sum;
}
#else
#include <link.h>

static inline uint64_t roster_program_files(void) {
  uint64_t sum = 0;
  if (!roster_add_file(&sum, "/proc/self/exe")) return 0;
  // The program itself has no name here, and the kernel's own library no path.
  for (struct link_map *library = _r_debug.r_map; library; library = library->l_next) {
    if (strchr(library->l_name, '/') && !roster_add_file(&sum, library->l_name)) return 0;
  }
  return sum;
}
#endif
