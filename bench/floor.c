// The least that bricks.psm could cost: a compiled loop that stores the same boxes in 64 bytes each, and adds them up.
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

struct brick {
    double place[3], size[3];
    long line, look;
};

// In huge pages where the system has them, as psm's allocator asks. With small ones, most of the time is page faults.
static void *allocate(size_t bytes) {
    const size_t page = (size_t)1 << 21, whole_pages = (bytes / page + 1) * page;
    void *block = aligned_alloc(page, whole_pages);
#ifdef MADV_HUGEPAGE
    if (block) madvise(block, whole_pages, MADV_HUGEPAGE);
#endif
    return block;
}

int main(int count, char **arguments) {
    long n = count > 1 ? strtol(arguments[1], NULL, 10) : 100;
    // Through a volatile pointer, the compiler must really keep them.
    struct brick *volatile kept = allocate((size_t)(10000 * n) * sizeof(struct brick));
    struct brick *next = kept;
    if (!next) return 1;
    double length = 100.0 / (double)n, volume = 0;
    for (int course = 0; course < 100; course++)
        for (int line = 0; line < 100; line++)
            for (int at = 0; at < n; at++)
                *next++ = (struct brick){{(at + 0.5) * length, (course + 0.5) / 10, line + 0.5}, {length, 0.1, 1}, 100 * course + line, 1};
    for (struct brick *brick = kept; brick < next; brick++) volume += brick->size[0] * brick->size[1] * brick->size[2];
    printf("%f\n", volume);
    free(kept);
}
