#include <sqlite3.h>
#include <stddef.h>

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
