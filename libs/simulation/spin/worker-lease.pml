/* One workerId, several would-be holders, and no assumption about time.
 *
 * A request once sent, and a reply once made, may be delivered at any later moment, any number of
 * times, or never. Clocks are arbitrary: the operator may take the Lease away whenever it likes, and
 * a holder may pick any tick of its grant. A holder may crash and resume from its checkpoint.
 * Checked: no tick is issued twice. Each -DBREAK_* removes one rule of docs/guarantees.md and yields
 * a duplicate. Run all of them with libs/simulation/spin/check, or one by hand:
 *
 *   spin -run -m100000 worker-lease.pml
 *   spin -DBREAK_HONOUR_FLOOR -run -m100000 worker-lease.pml
 */
#define TICKS 3
#define HOLDERS 3
#define NOBODY HOLDERS
#define NO_RELEASE 255
#define REPLY(h, f, c) replies[(h) * 16 + (f) * 4 + (c)]

byte holder = NOBODY, floor, ceiling;   /* the Lease: its holder owns ticks [floor, ceiling) */
bit  replies[HOLDERS * 16];             /* every grant ever sent */
byte release[HOLDERS] = NO_RELEASE;     /* the release ever sent: the first unused tick */
bit  issued[TICKS];
byte known;                             /* holders are alike, so they are numbered in the order of their first grant */

active proctype operator() {
  byte h;
end:
  do
  :: atomic { select(h : 0 .. HOLDERS - 1);
       if
       :: ceiling < TICKS && holder != h && h <= known ->   /* acquire, or take over */
          known = (h == known -> known + 1 : known);
#ifndef BREAK_START_AT_CEILING
          floor = ceiling;
#endif
          holder = h; ceiling++; REPLY(h, floor, ceiling) = 1
       :: ceiling < TICKS && holder == h ->                 /* extend */
#ifdef BREAK_WRITE_BEFORE_REPLY
          REPLY(h, floor, ceiling + 1) = 1
#else
          ceiling++; REPLY(h, floor, ceiling) = 1
#endif
#ifdef BREAK_RELEASE_BY_HOLDER
       :: release[h] != NO_RELEASE ->
#else
       :: release[h] != NO_RELEASE && holder == h ->
#endif
#ifdef BREAK_RELEASE_ABOVE_FLOOR
          ceiling = release[h];
#else
          ceiling = (release[h] > floor -> release[h] : floor);
#endif
          holder = NOBODY
       :: else
       fi; h = 0 }
  od
}

inline arrives(f, c) {
  d_step { !closed && REPLY(me, f, c) && c > limit ->
#ifdef BREAK_HONOUR_FLOOR
    next = (limit == 0 -> f : next);
#else
    next = (f > next -> f : next);
#endif
    limit = c; savedNext = next }
}

active [HOLDERS] proctype sidecar() {
  byte me = _pid - 1, next, limit, savedNext;
  bit closed, savedClosed;
end:
  do
  :: arrives(0, 1) :: arrives(0, 2) :: arrives(1, 2)                       /* every window within TICKS */
  :: arrives(0, 3) :: arrives(1, 3) :: arrives(2, 3)
  :: atomic { !closed && next < limit ->                                   /* issue, or let time pass */
       if :: assert(!issued[next]); issued[next] = 1 :: skip fi;
       next++;
#ifndef BREAK_CHECKPOINT_FIRST
       savedNext = next
#endif
     }
  :: atomic { !closed && release[me] == NO_RELEASE ->                      /* stop, then release */
       closed = 1; release[me] = next;
#ifndef BREAK_CLOSE_CHECKPOINT
       savedClosed = 1
#endif
     }
  :: atomic { next = savedNext; closed = savedClosed }                     /* crash and resume */
  od
}
