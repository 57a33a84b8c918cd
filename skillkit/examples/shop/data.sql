-- Made-up sample data. The shop's date is always 2026-03-15.
CREATE TABLE products (
    id, name, category, price, stock, weight_g, battery_hours, warranty_months
);
INSERT INTO products VALUES
    ('A0045', 'Wireless mouse', 'accessories', 89.0, 37, 85, 400, 12),
    ('A0046', 'Mechanical keyboard', 'accessories', 329.0, 0, 820, NULL, 24),
    ('B0012', 'USB-C cable', 'power', 25.0, 120, 30, NULL, 6),
    ('B0020', 'Power bank', 'power', 149.0, 4, 210, NULL, 12),
    ('C0731', 'Laptop stand', 'accessories', 119.0, 8, 640, NULL, 12),
    ('D0100', 'Travel headphones', 'audio', 499.0, 15, 190, 40, 24),
    ('D0200', 'Studio headphones', 'audio', 799.0, 6, 310, 22, 12),
    ('D0300', 'Pocket speaker', 'audio', 199.0, 22, 260, 12, 12);

CREATE TABLE customers (id, city, tier, points, language, newsletter, active);
INSERT INTO customers VALUES
    ('C001', 'Shanghai', 'gold', 1200, 'zh', 1, 1),
    ('C002', 'Beijing', 'silver', 450, 'en', 0, 1),
    ('C003', 'Chengdu', 'basic', 30, 'zh', 1, 1);

CREATE TABLE addresses (customer_id, address, UNIQUE (customer_id, address));
INSERT INTO addresses VALUES
    ('C001', '1 Sample Road, Shanghai'),
    ('C002', '2 Sample Road, Beijing'),
    ('C003', '3 Sample Road, Chengdu');

CREATE TABLE wishes (customer_id, product_id, UNIQUE (customer_id, product_id));
INSERT INTO wishes VALUES ('C001', 'D0200'), ('C002', 'A0046');

CREATE TABLE coupons (id, percent);
INSERT INTO coupons VALUES ('SPRING10', 10), ('WELCOME5', 5);

CREATE TABLE orders (
    id, customer_id, product_id, quantity, total, status, placed, delivered, address, coupon, note
);
INSERT INTO orders (id, customer_id, product_id, quantity, total, status, placed, delivered) VALUES
    ('O1001', 'C001', 'D0100', 1, 499.0, 'delivered', '2026-03-02', '2026-03-05'),
    ('O1002', 'C001', 'A0045', 2, 178.0, 'shipped', '2026-03-12', NULL),
    ('O1003', 'C002', 'A0046', 1, 329.0, 'delivered', '2025-12-01', '2025-12-04'),
    ('O1004', 'C002', 'B0012', 4, 100.0, 'unpaid', '2026-03-14', NULL),
    ('O1005', 'C003', 'C0731', 1, 119.0, 'paid', '2026-03-14', NULL),
    ('O1006', 'C003', 'D0300', 1, 199.0, 'delivered', '2026-02-25', '2026-02-28');
UPDATE orders SET address = (SELECT address FROM addresses WHERE customer_id = orders.customer_id);

CREATE TABLE scans (order_id, day, place);
INSERT INTO scans VALUES
    ('O1001', '2026-03-05', 'Delivered in Shanghai'),
    ('O1002', '2026-03-13', 'Left the Shenzhen warehouse'),
    ('O1002', '2026-03-14', 'Reached the Hangzhou depot'),
    ('O1003', '2025-12-04', 'Delivered in Beijing'),
    ('O1006', '2026-02-28', 'Delivered in Chengdu');

CREATE TABLE reviews (product_id, stars, text);
INSERT INTO reviews VALUES
    ('A0045', 4, 'Quiet clicks.'),
    ('D0100', 5, 'Light, and lasts all week.'),
    ('D0100', 4, 'Folds up small.'),
    ('D0200', 5, 'Very clear sound.'),
    ('D0200', 3, 'Heavy after an hour.');

CREATE TABLE returns (id, order_id UNIQUE, reason, status);
INSERT INTO returns VALUES ('R2001', 'O1006', 'Too quiet', 'received');

CREATE TABLE repairs (id, order_id, problem);
INSERT INTO repairs VALUES ('F3001', 'O1003', 'The space bar sticks');

CREATE TABLE tickets (id, customer_id, subject, status);
INSERT INTO tickets VALUES ('T4001', 'C002', 'The box arrived dented', 'open');
