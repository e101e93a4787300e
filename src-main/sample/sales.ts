import type { Insert, Product } from './catalogue.ts';
import type { Random } from './random.ts';
import { carriers, countries, familyNames, givenNames, remarks } from './vocabulary.ts';

const ORDER_LINES = 100_000;
const DAYS = 1096;
const NOVEMBER = 10;
const BUSYNESS_BY_MONTH = [0.85, 0.8, 0.9, 0.95, 1, 1, 1.05, 0.95, 1, 1.05, 1.45, 1.6];
const BASKET_SIZES = [1, 1, 2, 2, 3, 3, 3, 4, 5, 6];
const DISCOUNTS = { WELCOME10: 0.1, FRIEND15: 0.15, NOVEMBER25: 0.25 };

/** 2023 to 2025, with growth, seasons and busier weekends. */
const calendar = Array.from({ length: DAYS }, (_, day) => {
  const date = new Date(Date.UTC(2023, 0, 1 + day));
  const month = date.getUTCMonth();
  const weekend = date.getUTCDay() % 6 === 0 ? 1.2 : 1;
  const busyness = (1 + (1.5 * day) / DAYS) * BUSYNESS_BY_MONTH[month]! * weekend;
  return { date: date.toISOString().slice(0, 10), month, busyness };
});

/** Null for a day that has not come yet. */
const dateOf = (day: number) => calendar[day]?.date ?? null;
const twoDigits = (value: number) => String(value).padStart(2, '0');
const emailName = (name: string) =>
  name
    .toLowerCase()
    .replace('ø', 'o')
    .normalize('NFD')
    .replace(/[^a-z ]/g, '')
    .replace(' ', '.');

/** A category sells four times as much in its peak month as half a year away. */
function seasonalWeight({ peak, popularity }: Product, month: number) {
  const monthsApart = Math.min(Math.abs(peak - month), 12 - Math.abs(peak - month));
  return popularity * (8 - monthsApart);
}

/** Plays three years of trade, day by day, writing customers, orders, their lines, shipments and reviews. */
export function writeSales(insert: Insert, random: Random, products: Product[]): void {
  const drawCountry = random.weighted(countries, ({ share }) => share);
  const drawCarrier = random.weighted(carriers, ({ share }) => share);
  const drawProductIn = BUSYNESS_BY_MONTH.map((_, month) =>
    random.weighted(products, (product) => seasonalWeight(product, month)),
  );
  const written = { customers: 0, orders: 0, lines: 0 };

  function signUp(day: number) {
    const id = ++written.customers;
    const name = `${random.pick(givenNames)} ${random.pick(familyNames)}`;
    const country = drawCountry();
    const segment = random.chance(0.12) ? 'business' : 'consumer';
    const referrer = id > 1 && random.chance(0.2) ? random.between(1, id - 1) : null;
    const email = `${emailName(name)}${id}@example.com`;
    insert('customers', id, name, email, random.pick(country.cities), country.name, segment, referrer, dateOf(day));
    return id;
  }

  function chooseCoupon(month: number, isNewCustomer: boolean) {
    if (month === NOVEMBER && random.chance(0.45)) return 'NOVEMBER25';
    if (isNewCustomer && random.chance(0.5)) return 'WELCOME10';
    return random.chance(0.05) ? 'FRIEND15' : null;
  }

  /** The app gains on the web over the years. */
  function chooseChannel(day: number) {
    if (random.chance(0.12)) return 'store';
    return random.chance(0.15 + (0.45 * day) / DAYS) ? 'app' : 'web';
  }

  /** Gives the order's status on the last day. */
  function ship(orderId: number, day: number) {
    if (random.chance(0.03)) return 'cancelled';
    const shipped = day + random.between(0, 2);
    if (shipped >= DAYS) return 'paid';
    const carrier = drawCarrier();
    const deliveredOn = dateOf(shipped + carrier.days + random.between(0, 3));
    insert('shipments', orderId, carrier.name, dateOf(shipped), deliveredOn);
    if (!deliveredOn) return 'shipped';
    return random.chance(0.04) ? 'returned' : 'delivered';
  }

  function review(product: Product, customerId: number, day: number) {
    const writtenOn = dateOf(day + random.between(12, 30));
    if (!writtenOn) return;
    const rating = Math.min(5, Math.max(1, Math.round(product.quality + 4 * (random.fraction() - 0.5))));
    const body = random.chance(0.3) ? null : random.pick(remarks[rating - 1]!);
    insert('reviews', null, product.id, customerId, rating, body, writtenOn);
  }

  function order(day: number, lines: number, secondOfDay: number) {
    const { date, month } = calendar[day]!;
    const id = ++written.orders;
    const isNewCustomer = written.customers < 50 || random.chance(0.16);
    const customerId = isNewCustomer ? signUp(day) : random.between(1, written.customers);
    const coupon = chooseCoupon(month, isNewCustomer);
    const status = ship(id, day);

    const basket = new Set<Product>();
    while (basket.size < lines) basket.add(drawProductIn[month]!());
    let totalCents = 0;
    for (const product of basket) {
      const quantity = random.chance(0.8) ? 1 : random.between(2, 4);
      const cents = Math.round(product.cents * (1 - (coupon ? DISCOUNTS[coupon] : 0)));
      totalCents += quantity * cents;
      insert('order_items', ++written.lines, id, product.id, quantity, cents / 100);
      if (status === 'delivered' && random.chance(0.06)) review(product, customerId, day);
    }
    const time = [secondOfDay / 3600, (secondOfDay / 60) % 60, secondOfDay % 60].map(Math.floor).map(twoDigits);
    insert('orders', id, customerId, `${date} ${time.join(':')}`, status, chooseChannel(day), coupon, totalCents / 100);
  }

  const allBusyness = calendar.reduce((sum, { busyness }) => sum + busyness, 0);
  let busynessSoFar = 0;
  for (const [day, { busyness }] of calendar.entries()) {
    busynessSoFar += busyness;
    const opening = written.lines;
    const closing = Math.round((ORDER_LINES * busynessSoFar) / allBusyness);
    while (written.lines < closing) {
      // Orders spread from 07:00 to 23:00 in the order of their ids.
      const progress = (written.lines - opening + random.fraction()) / (closing - opening);
      order(day, Math.min(random.pick(BASKET_SIZES), closing - written.lines), (7 + 16 * progress) * 3600);
    }
  }
}
