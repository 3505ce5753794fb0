#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

/// Puts this process's SQLite calls to the disk under `faults_arm`. Call it before any store opens.
void faults_install(void);

/// Fails the `step`th call from now with `error`, and every later one if it `lasts`.
/// Only the calling thread's calls count, unless `everywhere`.
void faults_arm(int step, int error, bool lasts, bool everywhere);

/// Whether a call failed since `faults_arm`.
bool faults_disarm(void);

/// Lets `pauses_arm` hold up this process's checkpoints. Call it before any store opens.
void pauses_install(void);

/// Holds up the next checkpoint twice, for half a second at most: 1, just before it takes the
/// checkpoint lock, and 2, once it has read the WAL's header.
void pauses_arm(void);

/// Whether the checkpoint comes to that pause in time.
bool pauses_await(int pause, int milliseconds);
void pauses_release(int pause);

// What Swift cannot reach.
void die_with_parent(void);
size_t heap_in_use(void);
