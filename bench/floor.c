// The least that bricks.psm could cost: a compiled loop that stores the same boxes in 64 bytes each, and adds them up.
#include <stdio.h>
#include <stdlib.h>

struct brick {
    double place[3], size[3];
    long line, look;
};

int main(int count, char **arguments) {
    long n = count > 1 ? strtol(arguments[1], NULL, 10) : 100;
    // Through a volatile pointer, the compiler must really keep them.
    struct brick *volatile kept = malloc((size_t)(10000 * n) * sizeof(struct brick));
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
