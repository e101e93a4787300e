// Every person, company and product in the sample is invented.

const list = (text: string) => text.split(', ');

/** `peak` is the month (0 to 11) in which a category sells best, and `price` is its typical price. */
export const categories = [
  { name: 'Coffee', department: 'Kitchen', peak: 11, price: 38, goods: list('Grinder, Kettle, Dripper, Mug') },
  { name: 'Cookware', department: 'Kitchen', peak: 10, price: 62, goods: list('Skillet, Saucepan, Wok, Stockpot') },
  { name: 'Lighting', department: 'Home', peak: 10, price: 55, goods: list('Desk Lamp, Pendant, Sconce, Night Light') },
  { name: 'Textiles', department: 'Home', peak: 0, price: 44, goods: list('Blanket, Cushion, Towel Set, Rug') },
  { name: 'Garden', department: 'Outdoors', peak: 3, price: 27, goods: list('Planter, Trowel, Shears, Watering Can') },
  { name: 'Camping', department: 'Outdoors', peak: 6, price: 84, goods: list('Tent, Stove, Hammock, Sleeping Bag') },
  { name: 'Cycling', department: 'Outdoors', peak: 4, price: 46, goods: list('Helmet, Pannier, Pump, Saddle') },
  { name: 'Stationery', department: 'Work', peak: 8, price: 13, goods: list('Notebook, Pen, Planner, Pencil Case') },
  { name: 'Bags', department: 'Work', peak: 7, price: 68, goods: list('Backpack, Tote, Duffel, Satchel') },
  { name: 'Audio', department: 'Work', peak: 11, price: 105, goods: list('Headphones, Speaker, Earbuds, Microphone') },
];

export const ranges = list('Alder, Basalt, Cove, Dune, Ember, Fjord');
export const colours = list('charcoal, sand, moss, rust, navy, chalk');
export const tags = list('bestseller, gift, recycled, handmade, limited');

export const suppliers = list(
  'Harrowfen Works, Tindlemere & Co, Oakhollow Goods, Brightkiln, Norrvik Supply, Casa Almendral, ' +
    'Kitamori Craft, Pellam Trading, Atelier Vauclin, Quillbrook, Steinwald Werk, Redgum Makers',
);

/** `share` is the country's weight among customers. */
export const countries = [
  { name: 'United States', share: 30, cities: list('New York, Chicago, Austin, Seattle, Denver') },
  { name: 'Germany', share: 16, cities: list('Berlin, München, Hamburg, Köln') },
  { name: 'United Kingdom', share: 14, cities: list('London, Manchester, Edinburgh, Bristol') },
  { name: 'France', share: 10, cities: list('Paris, Lyon, Nantes') },
  { name: 'Canada', share: 8, cities: list('Toronto, Montréal, Vancouver') },
  { name: 'Japan', share: 7, cities: list('Tokyo, Osaka, Sapporo') },
  { name: 'Brazil', share: 6, cities: list('São Paulo, Curitiba, Recife') },
  { name: 'Australia', share: 5, cities: list('Sydney, Melbourne') },
  { name: 'Sweden', share: 4, cities: list('Stockholm, Göteborg, Malmö') },
];

export const givenNames = list(
  'Ada, Amir, Anika, Bruno, Camille, Chen, Dara, Diego, Elif, Emil, Farah, Felix, Greta, Hana, Idris, Inès, Jonas, ' +
    'Kofi, Lena, Luca, Maya, Mateo, Nadia, Noor, Oskar, Priya, Rafael, Rin, Sana, Søren, Tomás, Uma, Wren, Yuki, Zoë',
);
export const familyNames = list(
  'Abara, Almeida, Bergström, Brandt, Castillo, Dubois, Eriksen, Fischer, García, Haddad, Ito, Jansen, Kaplan, Kim, ' +
    "Laurent, Mensah, Moreau, Müller, Nakamura, Novak, O'Brien, Okafor, Patel, Quinn, Rossi, Silva, Tanaka, Walsh, Zhang",
);

export const carriers = [
  { name: 'Swiftpost', share: 3, days: 1 },
  { name: 'Parcelway', share: 5, days: 3 },
  { name: 'Bluefreight', share: 2, days: 6 },
];

/** Review texts for one star up to five. */
export const remarks = [
  ['Broke within a week.', 'Nothing like the photos.', 'Arrived damaged, and the replacement was no better.'],
  ['Smaller than I expected.', 'Too expensive for what it is.', 'The finish wore off quickly.'],
  ['Does the job.', 'Fine, though delivery was slow.', 'Good design, average build.'],
  ['Solid and well made.', 'Very happy; I only wish it came in more colours.', 'Good value.'],
  ['I use it every day.', 'Bought a second one as a gift.', 'Better than the one it replaced, at half the price.'],
];
