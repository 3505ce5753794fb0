#include <sqlite3.h>
#include <stdatomic.h>
#include <unistd.h>

#include "faults.h"

static sqlite3_vfs wrapper, *real_vfs;
static sqlite3_io_methods pausing;
static const sqlite3_io_methods *real_methods;
static sqlite3_file *_Atomic checkpointer;
static atomic_int next_pause, reached, released;

static bool comes_to(atomic_int *value, int pause, int milliseconds) {
  while (*value < pause && milliseconds-- > 0) usleep(1000);
  return *value >= pause;
}

// A pause ends by itself, since a correct writer waits for the checkpoint and cannot end it.
static void hold(int pause) {
  reached = pause;
  comes_to(&released, pause, 500);
}

static int lock(sqlite3_file *file, int slot, int count, int flags) {
  int first = 1;
  if (slot == 1 && flags == (SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE) &&
      atomic_compare_exchange_strong(&next_pause, &first, 2)) {
    checkpointer = file;
    hold(1);
  }
  return real_methods->xShmLock(file, slot, count, flags);
}

// A checkpoint calls this once it has read a WAL header that is new to it.
static int unfetch(sqlite3_file *file, sqlite3_int64 offset, void *page) {
  int second = 2;
  if (file == checkpointer && atomic_compare_exchange_strong(&next_pause, &second, 0)) hold(2);
  return real_methods->xUnfetch(file, offset, page);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out) {
  int status = real_vfs->xOpen(real_vfs, name, file, flags, out);
  if (status != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB)) return status;
  if (!real_methods) {
    real_methods = file->pMethods;
    pausing = *real_methods;
    pausing.xShmLock = lock;
    pausing.xUnfetch = unfetch;
  }
  file->pMethods = &pausing;
  return status;
}

void pauses_install(void) {
  real_vfs = sqlite3_vfs_find(0);
  wrapper = *real_vfs;
  wrapper.zName = "pausing";
  wrapper.xOpen = open_file;
  sqlite3_vfs_register(&wrapper, 1);
}

void pauses_arm(void) {
  checkpointer = 0;
  reached = released = 0;
  next_pause = 1;
}

bool pauses_await(int pause, int milliseconds) { return comes_to(&reached, pause, milliseconds); }
void pauses_release(int pause) { released = pause; }
