// What the port's configuration needs of the vendor's samd21.h and samd51.h.
#include <stdint.h>

#define __NVIC_PRIO_BITS 3
#define __ASM __asm__
uint32_t __get_BASEPRI(void);
void __set_BASEPRI(uint32_t priority);
