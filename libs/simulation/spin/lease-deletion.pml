/* One workerId, two operator replicas that may pause anywhere, and someone who deletes the Lease.
 * Checked: no tick is granted twice. -DBREAK_CREATE_BLANK grants by creating the Lease, against the rule in
 * docs/guarantees.md, and yields a duplicate. Run both with libs/simulation/spin/check, or by hand:
 *
 *   spin -run lease-deletion.pml
 */
#define TICKS 3
#define MAX(a, b) ((a) > (b) -> (a) : (b))

bit  exists, blank;  byte version, ceiling;   /* the Lease */
bit  used;           byte horizon;            /* the ledger */
bit  granted[TICKS];

inline grant(tick) { assert(!granted[tick]); granted[tick] = 1; blank = 0; ceiling = tick + 1; version++ }

active proctype deleter() {
  byte deletions;
end:
  do :: atomic { exists && deletions < 2 -> exists = 0; version++; deletions++ } od
}

active [2] proctype replica() {
  byte attempts, sawVersion, floor;
  bit sawLease, sawBlank;
  do
  :: attempts < 3 ->
     atomic { attempts++; sawLease = exists; sawBlank = blank; sawVersion = version; floor = ceiling };
     if
     :: !sawLease ->
#ifdef BREAK_CREATE_BLANK
        atomic { floor = (used -> horizon : 0); used = 1; horizon = MAX(horizon, floor + 1) };
        atomic { if :: !exists && floor < TICKS -> exists = 1; grant(floor) :: else fi }
#else
        atomic { if :: !exists -> exists = 1; blank = 1; ceiling = 0; version++ :: else fi }
#endif
     :: sawLease ->
        if :: sawBlank -> atomic { floor = (used -> horizon : 0); used = 1 } :: else fi;
        if
        :: floor < TICKS ->
           horizon = MAX(horizon, floor + 1);
           atomic { if :: exists && version == sawVersion -> grant(floor) :: else fi }
        :: else
        fi
     fi
  :: else -> break
  od
}
