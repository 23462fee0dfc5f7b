/* A battery charger's firmware, with no tests. docs/harvest.md harvests it. */
#include <stdint.h>

typedef struct {
  volatile uint32_t control;
  const volatile uint32_t status;
  const volatile uint32_t data;
} adc_registers;

#define ADC ((adc_registers*)0x40012000)
#define PWM_DUTY (*(volatile uint16_t*)0x40014010)

enum { adc_start = 1, adc_done = 2, adc_overrun = 8 };
enum phase { idle, bulk, absorb, failed };

struct settings {
  uint16_t full_millivolts;
  uint8_t max_duty;
  uint8_t checksum;
};

/* These are in other files. */
void irq_disable(void);
void irq_enable(void);
int eeprom_read(unsigned address, void* buffer, unsigned length);
int thermometer_read(int16_t* celsius);
void alarm_raise(int code);

static enum phase phase;
static struct settings settings = {14400, 200, 0};
static uint8_t faults;
volatile uint32_t ticks; /* counted up by the timer's interrupt */

void wait_for_tick(void) {
  const uint32_t start = ticks;
  while (ticks == start) {
  }
}

int adc_millivolts(unsigned channel) {
  if (channel > 7)
    return -1;
  ADC->control = channel << 4 | adc_start;
  while (!(ADC->status & adc_done)) {
  }
  if (ADC->status & adc_overrun)
    return -1;
  return (int)((ADC->data & 0xfff) * 16500 / 4095);
}

int load_settings(void) {
  uint8_t raw[4];
  for (int tries = 0; tries < 3; ++tries) {
    if (eeprom_read(0x10, raw, sizeof raw) != 0)
      continue;
    if ((uint8_t)(raw[0] * 31 + raw[1] * 17 + raw[2]) != raw[3])
      return -2;
    irq_disable();
    settings = (struct settings){(uint16_t)(raw[0] << 8 | raw[1]), raw[2], raw[3]};
    irq_enable();
    return 0;
  }
  return -1;
}

void charge_step(int is_plugged_in) {
  int16_t celsius;
  const int millivolts = adc_millivolts(3);
  if (millivolts < 0 || thermometer_read(&celsius) != 0 || celsius > 60) {
    if (++faults == 5) {
      phase = failed;
      alarm_raise(millivolts < 0 ? 1 : 2);
    }
    PWM_DUTY = 0;
    return;
  }
  switch (phase) {
  case idle:
    if (is_plugged_in && millivolts + 500 < settings.full_millivolts)
      phase = bulk;
    break;
  case bulk:
    if (millivolts >= settings.full_millivolts)
      phase = absorb;
    else if (PWM_DUTY < settings.max_duty)
      PWM_DUTY = PWM_DUTY + 1;
    break;
  case absorb:
    if (PWM_DUTY == 0)
      phase = idle;
    else
      PWM_DUTY = PWM_DUTY - 1;
    break;
  default: PWM_DUTY = 0;
  }
}
