/* Bodies that attract one another. Momentum must be kept, and the bodies must have drawn together. */

#include "workload.h"

enum { count = 24 };
static struct Body {
  float place[3], speed[3], mass;
} bodies[count];

static void advance(float time) {
  for (struct Body* a = bodies; a < bodies + count; a++)
    for (struct Body* b = a + 1; b < bodies + count; b++) {
      float apart[3], square = 1;
      for (int axis = 0; axis < 3; axis++) {
        apart[axis] = b->place[axis] - a->place[axis];
        square += apart[axis] * apart[axis];
      }
      const float pull = time / square;
      for (int axis = 0; axis < 3; axis++) {
        a->speed[axis] += apart[axis] * pull * b->mass;
        b->speed[axis] -= apart[axis] * pull * a->mass;
      }
    }
  for (int body = 0; body < count; body++)
    for (int axis = 0; axis < 3; axis++)
      bodies[body].place[axis] += time * bodies[body].speed[axis];
}

u32 work(u32 seed) {
  for (int body = 0; body < count; body++) {
    for (int axis = 0; axis < 3; axis++)
      bodies[body].place[axis] = draw(&seed) % 32, bodies[body].speed[axis] = 0;
    bodies[body].mass = 1 + draw(&seed) % 4;
  }
  for (int step = 0; step < 12; step++)
    advance(0.125f);
  u32 sum = 0;
  for (int axis = 0; axis < 3; axis++) {
    float momentum = 0, centre = 0, spread = 0;
    for (int body = 0; body < count; body++) {
      momentum += bodies[body].mass * bodies[body].speed[axis];
      centre += bodies[body].mass * bodies[body].place[axis];
      spread += (bodies[body].place[axis] - 16) * (bodies[body].place[axis] - 16);
    }
    sum = mix(mix(mix(sum, momentum * momentum < 1e-4f), (i32)(centre + 0.5f)), (i32)(spread / 32));
  }
  return sum;
}

const u32 expected = 0x713cd027;
