/**
 * The vocabulary of the decoy schemas: for each kind of application, its entities and then its attributes. Schools,
 * travel, music, sport, staff, vehicles, animals and documents are here on purpose, since Spider asks about them too.
 */
export const domains = [
  `customer order order_item product category cart coupon shipment refund review wishlist supplier: price quantity sku discount total brand weight rating tax currency color size`,
  `account ledger journal_entry invoice invoice_line payment budget cost_center tax_rate asset vendor expense: amount balance currency debit credit fiscal_year due_date rate net_value cost period`,
  `employee department position salary contract applicant interview leave_request benefit timesheet manager bonus: first_name last_name age hire_date birth_date gender grade hours pay phone city nationality`,
  `patient doctor ward admission diagnosis prescription procedure treatment lab_result appointment insurer nurse: age sex weight height dose cost birth_date blood_type severity first_name last_name specialty`,
  `student teacher course class enrollment exam grade semester classroom scholarship degree guardian: first_name last_name age major credits score year subject level hometown capacity email`,
  `booking passenger flight airport airline hotel room itinerary fare ticket tour destination: origin departure_time arrival_time price seat country city class distance nights stars`,
  `artist album track playlist listener label concert venue genre royalty release licence: title duration release_year country plays sales language age capacity rank chart_position`,
  `team player match season league coach stadium referee transfer injury tournament ranking: score points wins losses height age nationality attendance round minutes capacity position`,
  `vehicle driver trip depot fuel_log inspection route repair part dealer model manufacturer: mileage plate make year weight horsepower engine_size fuel cost distance speed capacity`,
  `animal owner breed vaccination clinic veterinarian adoption shelter visit farm herd feed: species age weight sex color birth_date cost first_name last_name phone dose size`,
  `document folder template revision comment author tag attachment workflow approval signature page: title version body format language size word_count published_date summary owner path`,
  `lead contact opportunity company campaign activity quote territory deal call meeting partner: stage amount probability source industry revenue first_name last_name email phone country`,
  `ticket agent queue escalation article survey reply sla chat feedback incident problem: priority subject severity channel rating response_time resolution category language satisfaction`,
  `warehouse bin item stock_level pallet receipt pick_list carrier purchase_order lot shop delivery: quantity weight volume unit location reorder_level cost barcode expiry_date district capacity`,
  `machine plant work_order shift material assembly defect operator batch tool sensor maintenance: output temperature pressure downtime yield serial_number tolerance speed cost model line`,
  `policy claim insured broker premium coverage adjuster risk quote beneficiary settlement renewal: amount deductible limit start_date end_date age score loss_date rate region`,
  `branch loan deposit card transaction borrower collateral statement transfer mortgage portfolio trade: amount interest_rate balance term currency credit_score fee net_worth maturity_date price`,
  `property tenant lease unit listing landlord building viewing offer amenity rent_payment inspection: price area bedrooms floor rent deposit year_built city postcode feature rooms`,
  `subscriber plan device call_record tower sim_card bundle outage number_block roaming_partner usage bill: duration data_volume area_code phone_number signal charge minutes state carrier speed`,
  `host service deployment alert build repository cluster container certificate job metric release: version region cpu memory latency duration severity branch environment port exit_code`,
  `session page_view event experiment visitor funnel conversion advert impression click audience channel: url referrer device browser country duration variant revenue share rank language`,
  `member post follower message group photo reaction profile invitation notification friend_request poll: body likes visibility age gender city title views shares votes nickname`,
  `book author publisher loan reader shelf reservation fine edition journal exhibit collection: title isbn year pages language genre copies price due_date age open_year`,
  `restaurant menu dish ingredient recipe table_booking chef courier allergen guest tip outlet: price calories cuisine rating portion seats city prep_time weight cost`,
  `meter reading tariff grid_node power_station pipeline well forecast emission contract_year substation fault: consumption voltage capacity peak rate region temperature volume unit load`,
  `citizen permit district election candidate ballot agency grant inspection_report census_tract council court_case: population area party votes year fee region state budget language`,
  `film episode series studio actor director screening broadcast subscription trailer award network: title rating runtime air_date budget viewers language country genre season`,
  `project task milestone sprint resource deliverable stakeholder issue estimate client phase dependency: title priority effort start_date due_date progress cost owner hours rank`,
].map((line) => {
  const [entities = [], attributes = []] = line.split(':').map((words) => words.trim().split(' '));
  return { entities, attributes };
});

export const commonEntities = 'user role address country city region language currency setting file note'.split(' ');
export const commonAttributes =
  'name code description status type number notes created_at updated_at created_by is_active start_date end_date'.split(
    ' ',
  );
/** What an entity's dependent tables are called. */
export const satellites =
  'history detail type status audit note attribute summary snapshot import event daily_stat'.split(' ');
