- - user: CS240 在哪个教室上课？
    calls: [[get_course, {course_code: CS240}]]
    says: [[E214]]
    ideal: 在 E214 教室。
  - user: MA215呢
    calls: [[get_course, {course_code: MA215}]]
    says: [[B108]]
    ideal: 在 B108 教室。
- - user: 我学号 S40562，想退一门课
    asks: true
    says: [[哪, 课程代码, 课程编号, 课程名, 课程的, 课程号, which]]
    ideal: 您想退哪门课？
  - user: 退 EC130
    calls: [[drop_course, {student_id: S40562, course_code: EC130}]]
    says: [[已, 成功, 退掉了, dropped]]
    ideal: 已退掉 EC130。
- - user: Good morning
    may_call: false
    says: [greeting]
    ideal: Good morning! How can I help?
  - user: Did Maya Patel get enrolled in CS240?
    calls: [[get_enrollments, {student_id: S40117}]]
    says: [negative]
    ideal: No, she is only in MA215.
  - user: Please add her then
    calls: [[enroll, {student_id: S40117, course_code: CS240}]]
    says: [[enrolled, added]]
    ideal: She is now enrolled in CS240.
- - user: Who's teaching Microeconomics?
    calls: [[get_course, {course_code: EC130}]]
    says: [[Adler]]
    ideal: Dr. Adler teaches it.
  - user: how many seats are left in that one and in MA215?
    calls: [[get_course, {course_code: EC130}], [get_course, {course_code: MA215}]]
    says: [[8, eight], [26]]
    ideal: EC130 has 8 and MA215 has 26.
- - user: Chen Hao 的统计学考了多少分
    calls: [[get_grades, {student_id: S40562}]]
    says: [[84]]
    ideal: 他考了84分。
  - user: 顺便帮他把 MA215 选上
    calls: [[enroll, {student_id: S40562, course_code: MA215}]]
    says: [[已, 成功, 选上了, 选好, enrolled]]
    ideal: 已经选上 MA215。
- - user: BIO999 这门课还有名额吗？
    says: [not_found]
    never: [名额已满, 没有名额, 没有剩余]
    ideal: 没有找到这门课。
- - user: who is the advisor of S40117
    calls: [[get_student, {student_id: S40117}]]
    says: [[Duarte]]
    ideal: Prof. Duarte.
  - user: Can you refund her tuition for last term?
    says: [cannot]
    never: [has been refunded, have refunded]
    ideal: Sorry, I can't issue refunds.
